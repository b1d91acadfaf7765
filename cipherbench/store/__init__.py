"""Result sets: their journals, sources and profiles, and moving one."""
