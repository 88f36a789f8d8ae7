{{-- The message and the cure of the finding `of`. --}}
@use('QueenMonitor\Http\Dashboard\Format')
<p class="lines">{{ $of->message }}</p>
@foreach (array_filter(explode("\n", $of->cure)) as $step)
    @php([$words, $command] = Format::splitCommand($step))
    <p>@if ($loop->first)<b>What to do:</b>@endif {{ $words }} @if ($command !== '')<code class="command">{{ $command }}</code>@endif</p>
@endforeach
