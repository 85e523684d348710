"""The orders in which days or legs are reviewed. Each label records the value of the order that led to it."""

from enum import StrEnum


class Order(StrEnum):
    DAY_BY_DAY = "days"
    MOST_DOUBTFUL = "queue"
    METHODS_DISAGREE = "disagree"
    IMPLAUSIBLE = "implausible"
    AUDIT = "audit"
    PEOPLE_DISAGREE = "disputes"
    BLIND = "blind"
