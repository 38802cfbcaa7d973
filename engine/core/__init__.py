"""What every rulebook shares: dice, tables, effects, prompts and reports."""
