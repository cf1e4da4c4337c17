from simpy.resources.resource import *  # noqa: F403
