"""Steps of project.yml that are no commands of their own."""
