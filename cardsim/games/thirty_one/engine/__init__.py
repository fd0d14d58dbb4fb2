"""The part of the engine that Trettien and Scat share."""
