package mcpserver

func (s *Server) addSkillTools() {}
