<div class="notice {{ $level }}">
    <svg class="icon" aria-hidden="true"><use href="#icon-{{ $level }}"/></svg>
    <div><b>{{ $lead }}</b> {{ $text ?? $slot ?? '' }}</div>
</div>
