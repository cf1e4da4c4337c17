from simpy.resources.container import *  # noqa: F403
