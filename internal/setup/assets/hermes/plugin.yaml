# Written by soloflow-mcp setup. Delete this line to keep your edits; otherwise setup replaces the file.
name: soloflow
version: "1"
description: The /soloflow command, which turns repeated work into skills
