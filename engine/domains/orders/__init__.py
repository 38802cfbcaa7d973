"""What each family of orders does when it is carried out."""
