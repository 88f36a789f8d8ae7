{{-- A component whose slot is the rows. The headers are `texts` and then `numbers`, or else the slot `head`. --}}
<div class="scroll">
    <table @isset($tableId) id="{{ $tableId }}" @endisset @isset($isSortable) class="sortable" @endisset>
        <thead><tr>{{ $head ?? '' }}@foreach ($texts ?? [] as $text)<th>{{ $text }}</th>@endforeach @foreach ($numbers ?? [] as $number)<th class="number">{{ $number }}</th>@endforeach</tr></thead>
        <tbody>{{ $slot }}</tbody>
    </table>
</div>
