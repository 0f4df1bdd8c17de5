package mcpserver

func (s *Server) addWorkflowTools() {}
