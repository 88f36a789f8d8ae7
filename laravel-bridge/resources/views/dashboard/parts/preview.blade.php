{{-- What an action would do: the `preview` of its plan. --}}
@foreach ($preview->facts as $fact)
    <p class="caveat"><b>{{ $fact }}</b></p>
@endforeach
@if ($preview->rows !== [])
    <div class="scroll">
        <table>
            <thead><tr>@foreach ($preview->headers as $header)<th>{{ $header }}</th>@endforeach</tr></thead>
            <tbody>
                @foreach ($preview->rows as $row)
                    <tr>@foreach ($row as $column => $cell)<td data-label="{{ $preview->headers[$column] }}" @class(['wide said' => $loop->last])>{{ $cell }}</td>@endforeach</tr>
                @endforeach
            </tbody>
        </table>
    </div>
@endif
@foreach ($preview->warnings as $warning)
    <p class="caveat bad">{{ $warning }}</p>
@endforeach
