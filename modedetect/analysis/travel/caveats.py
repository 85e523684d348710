"""How much of the results rests on travel that was not seen, or that cannot be true. Results and the report say it."""

from modedetect.analysis.travel.selection import SelectedDays


def unseen_note(chosen: SelectedDays) -> str:
    """Return a sentence on the unseen part of the travel on the chosen days, or an empty text if there is none."""
    amounts = chosen.amounts.merge(chosen.days[["participant", "date"]])
    minutes, km, unseen_min, unseen_km = amounts[["minutes", "km", "unseen_min", "unseen_km"]].sum()
    if not unseen_min:
        return ""
    return (
        f"Unseen legs, whose routes are not known, make up {unseen_min / minutes:.1%} of the travel time "
        f"and {unseen_km / (km or 1):.1%} of the distance on the days that count."
    )


def implausible_note(count: int) -> str:
    """Return a sentence on a number of implausible legs that are open."""
    legs = "1 implausible leg is" if count == 1 else f"{count:,} implausible legs are"
    return f"{legs} open: too fast, too slow or too long for the mode. Such legs give no active minutes."
