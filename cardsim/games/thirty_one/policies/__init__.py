"""What the policies of Trettien and Scat share."""
