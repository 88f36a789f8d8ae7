{{-- What an action would do: the `preview` of its plan. --}}
@foreach ($preview->facts as $fact)
    <p class="caveat"><b>{{ $fact }}</b></p>
@endforeach
@if ($preview->rows !== [])
    @component('queen-monitor::dashboard.parts.table')
        @slot('head') @foreach ($preview->headers as $header)<th>{{ $header }}</th>@endforeach @endslot
        @foreach ($preview->rows as $row)
            <tr>@foreach ($row as $column => $cell)<td data-label="{{ $preview->headers[$column] }}" @class(['wide said' => $loop->last])>{{ $cell }}</td>@endforeach</tr>
        @endforeach
    @endcomponent
@endif
@foreach ($preview->warnings as $warning)
    <p class="caveat bad">{{ $warning }}</p>
@endforeach
