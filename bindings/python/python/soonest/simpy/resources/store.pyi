from simpy.resources.store import *  # noqa: F403
