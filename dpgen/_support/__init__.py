"""What every part shares: argument checks, reading losses and tables, printing, and extras."""
