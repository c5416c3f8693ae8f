"""Skill files: find them, edit them losslessly, guard what goes in, write with a backup."""
