"""The table of deployments as it is stored: with each participant, so that it goes when they withdraw."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import ClassVar

from modedetect.settings import Section
from modedetect.store import participants, settings
from modedetect.store.folder import Transaction
from modedetect.study.access import Study
from modedetect.study.importing.ownership import Deployment, DeploymentsByDevice, normalise_id


class Worn(Section):
    """One participant's deployments."""

    key: ClassVar[str] = "deployments"

    deployments: tuple[Deployment, ...] = ()


def stored_deployments(study: Study) -> list[Deployment]:
    rows = (one for worn in settings.read_each(study.folder, Worn).values() for one in worn.deployments)
    return sorted(rows, key=lambda one: (normalise_id(one.device), one.start))


def put_deployments(db: Transaction, old: Sequence[Deployment], new: Sequence[Deployment]) -> None:
    for id in sorted({one.participant for one in set(old) ^ set(new)}):
        theirs = tuple(one for one in new if one.participant == id)
        settings.put(db, participants.find_or_add(db, id), Worn(deployments=theirs))


def by_device(deployments: Iterable[Deployment]) -> DeploymentsByDevice:
    devices = defaultdict(list)
    for one in deployments:
        devices[normalise_id(one.device)].append(one)
    return dict(devices)


def deployments_by_device(study: Study) -> DeploymentsByDevice:
    return by_device(stored_deployments(study))
