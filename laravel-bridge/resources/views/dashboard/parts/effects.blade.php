@if ($effects !== [])
    <div class="effects">
        <b>With it:</b>
        <ul>
            @foreach (array_slice($effects, 0, 10) as $effect)
                <li data-effect="{{ $effect->kind }}">{{ $effect->title }}</li>
            @endforeach
            @if (count($effects) > 10) <li>and {{ number_format(count($effects) - 10) }} more</li> @endif
        </ul>
    </div>
@endif
