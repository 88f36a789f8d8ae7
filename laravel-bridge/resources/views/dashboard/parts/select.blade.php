<select name="{{ $field }}" id="filter-{{ $field }}" aria-label="{{ ucfirst($field) }}">
    <option value="">{{ $all }}</option>
    @foreach (array_unique([...$options, ...(array) $chosen]) as $option)
        <option value="{{ $option }}" @selected($option === $chosen)>{{ $option }}</option>
    @endforeach
</select>
