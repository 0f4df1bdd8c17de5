// Package model is the router's classifier, shared by the router and its trainer
// so that both read a task in the same way. A lexicon maps phrases of any
// language to concepts, and a linear model maps concepts to a class: what is
// learned from an English example therefore holds in Korean and Chinese too.
package model

import (
	"cmp"
	"math"
	"slices"
)

// Class is a discipline, as an index into a [Vector].
type Class int

// The classes.
const (
	Quick Class = iota
	Deep
	Visual
	Ultrabrain
	Classes = iota
)

func (c Class) String() string { return [Classes]string{"quick", "deep", "visual", "ultrabrain"}[c] }

// Vector holds one number for each class.
type Vector [Classes]float64

// Concept is one idea that many phrases express.
type Concept struct {
	Name    string // completes "It mentions …"
	Signals Class  // the class that it is evidence for, unless Neutral
	Neutral bool   // it tips the balance, but is never given as a reason
	Weights Vector
}

// Model is a lexicon with the weights of its concepts.
type Model struct {
	Bias     Vector
	Concepts []Concept
	Phrases  []Phrase // sorted by Text
}

// Odds returns the probability of each class, given the cues of a task.
func (m *Model) Odds(cues []Cue) Vector {
	odds := m.Bias
	for _, cue := range cues {
		for class, weight := range m.Concepts[cue.Concept].Weights {
			odds[class] += weight * cue.Strength
		}
	}
	top, sum := slices.Max(odds[:]), 0.0
	for class := range odds {
		odds[class] = math.Exp(odds[class] - top)
		sum += odds[class]
	}
	for class := range odds {
		odds[class] /= sum
	}
	return odds
}

// Choose returns the class that is both likely enough and spoken for, or else Deep.
func (m *Model) Choose(cues []Cue, odds Vector) Class {
	// A hard task that is sent to a small model wastes an attempt, so quick has the highest bar.
	bars := Vector{Quick: 0.55, Visual: 0.45, Ultrabrain: 0.45}
	class := Class(slices.Index(odds[:], slices.Max(odds[:])))
	if odds[class] >= bars[class] && slices.ContainsFunc(cues, func(c Cue) bool { return m.support(c, class) > 0 }) {
		return class
	}
	return Deep
}

// Evidence returns the cues that speak for class, strongest first.
func (m *Model) Evidence(cues []Cue, class Class) []Cue {
	evidence := slices.DeleteFunc(slices.Clone(cues), func(c Cue) bool { return m.support(c, class) <= 0 })
	slices.SortStableFunc(evidence, func(a, b Cue) int { return cmp.Compare(m.support(b, class), m.support(a, class)) })
	return evidence
}

func (m *Model) support(cue Cue, class Class) float64 {
	concept := &m.Concepts[cue.Concept]
	if concept.Neutral || concept.Signals != class {
		return 0
	}
	return concept.Weights[class] * cue.Strength
}
