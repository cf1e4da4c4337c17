from simpy.events import *  # noqa: F403
