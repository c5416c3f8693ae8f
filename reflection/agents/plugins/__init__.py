"""What dreambot keeps in a plugin's folder, whichever agent the plugin is for."""
