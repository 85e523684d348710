"""My trips: is this what I did today?"""

from modedetect.study.people.my_trips import detect_my_new_fixes
from modedetect.views.my_trips import show_my_trips
from modedetect.views.shell import current_study

study = current_study(as_participant=True)
detect_my_new_fixes(study)
show_my_trips(trying=current_study().actor != study.actor)
