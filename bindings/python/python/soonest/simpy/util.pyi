from simpy.util import *  # noqa: F403
