"""Loopback stand-ins for the services that dreambot talks to, as strict as the real ones."""
