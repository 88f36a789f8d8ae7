@if ($arguments->lines === [])
    <p class="empty">{{ $arguments->closedBecause ?? 'It has no arguments.' }}</p>
@else
    <dl class="settings">
        @foreach ($arguments->lines as $line)
            <div><dt class="lines">{{ str_repeat('  ', $line->depth).$line->name }}</dt><dd class="lines">{{ $line->value }}</dd></div>
        @endforeach
    </dl>
@endif
