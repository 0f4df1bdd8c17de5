package mcpserver

func (s *Server) addRouteTools() {}
