package mcpserver

func (s *Server) addMemoryTools() {}
