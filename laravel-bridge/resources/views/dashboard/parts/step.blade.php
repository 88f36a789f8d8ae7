@if ($step->words !== '')<span>{{ $step->words }}</span>@endif
@if ($step->command !== '')
    <code class="command">{{ $step->command }}</code>
@elseif ($step->button?->fields !== null)
    @include('queen-monitor::dashboard.parts.change', ['formId' => null, 'to' => $step->button->address, 'fields' => $step->button->fields, 'label' => $step->button->label, 'question' => $step->button->question])
@elseif ($step->button !== null)
    <a class="button" href="{{ $step->button->address }}">{{ $step->button->label }}</a>
@endif
