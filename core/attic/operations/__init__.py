"""What people and agents do with notes, one module each. `Attic` is the way to call them."""
