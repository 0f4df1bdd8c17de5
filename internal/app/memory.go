package app

type memoryState struct{}
