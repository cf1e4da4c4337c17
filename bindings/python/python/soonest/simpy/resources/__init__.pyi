from simpy.resources import base as base
from simpy.resources import container as container
from simpy.resources import resource as resource
from simpy.resources import store as store
