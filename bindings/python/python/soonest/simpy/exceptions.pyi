from simpy.exceptions import *  # noqa: F403
