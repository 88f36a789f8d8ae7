{{-- The filters in force that have no field of their own, each a link that removes it. `labels` is by parameter. --}}
@php($narrowed = array_filter($labels, fn (string $name) => $address->get($name) !== null, ARRAY_FILTER_USE_KEY))
@if ($narrowed !== [])
    <p class="chips" id="narrowed">
        Only
        @foreach ($narrowed as $name => $label)
            <a class="button" href="{{ $address->with([$name => null, 'before' => null]) }}" title="Remove this filter"><small>{{ $label }}</small> {{ $address->get($name) }} ×</a>
        @endforeach
    </p>
@endif
