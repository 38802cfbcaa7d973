"""What a pack can add besides rows and items: figures, lasting lists, triggers and questions."""
