"""Monthly domain actions. `content.load_domain_rules` reads the tables, and `resolution` plays a month."""

from importlib import import_module
from pkgutil import walk_packages

# Importing a module registers its menus, procedures and commands, which the tables and saved state name.
for module in walk_packages(__path__, f"{__name__}."):
    import_module(module.name)
