"""Sources propose inputs that no single goal gives, once the ladder is done."""
