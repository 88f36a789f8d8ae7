<select name="{{ $field }}" id="filter-{{ $field }}" aria-label="{{ ucfirst($field) }}">
    <option value="">{{ $all }}</option>
    @foreach (array_unique([...$options, ...(array) $address->get($field)]) as $option)
        <option value="{{ $option }}" @selected($option === $address->get($field))>{{ $option }}</option>
    @endforeach
</select>
