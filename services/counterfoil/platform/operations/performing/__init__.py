"""How each kind of step is carried out. Each is safe to repeat, and believes only what it reads back."""
