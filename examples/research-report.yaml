name: research-report
description: Research a topic from two sides at once, then outline, write and review a report.
inputs: {topic: durable execution for coding agents}
steps:
  - id: topic
    prompt: 'Turn "${{ inputs.topic }}" into three precise research questions.'
  - id: search-papers
    needs: [topic]
    role: researcher
    prompt: Find what papers and documentation say on these questions. Give each finding its source.
  - id: search-practice
    needs: [topic]
    role: researcher
    prompt: Find what practitioners report on these questions. Give each finding its source.
  - id: outline
    needs: [search-papers, search-practice]
    role: planner
    prompt: Outline a report from these findings, keeping their sources. Mark where they disagree.
  - id: write
    needs: [outline]
    role: writer
    prompt: Write the report in Markdown, following the outline.
  - id: review
    needs: [write]
    role: reviewer
    prompt: Review the report. List each claim that has no source, and each gap.
