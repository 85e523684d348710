"""My trips: is this what I did today?"""

from modedetect.study.people.my_trips import find_my_trips
from modedetect.views.my_trips import my_trips
from modedetect.views.shell import current_study

study = current_study(as_participant=True)
find_my_trips(study)
my_trips(trying=current_study().actor != study.actor)
