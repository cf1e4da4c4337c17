from simpy.resources.base import *  # noqa: F403
