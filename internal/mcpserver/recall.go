package mcpserver

func (s *Server) addRecallTools() {}
