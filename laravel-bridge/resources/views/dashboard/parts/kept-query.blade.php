@foreach ($names as $kept)
    @if ($address->get($kept) !== null)
        <input type="hidden" name="{{ $kept }}" value="{{ $address->get($kept) }}">
    @endif
@endforeach
