{{-- The message, the effects and the cure of `of`. --}}
@use('QueenMonitor\Http\Dashboard\Steps\Buttons')
@use('QueenMonitor\Http\Dashboard\Steps\Step')
@include('queen-monitor::dashboard.parts.message', ['text' => $of->message])
@include('queen-monitor::dashboard.parts.effects', ['effects' => $of->effects ?? []])
@php($steps = Step::allOf($of->cure, new Buttons($address, $mayManage)))
@if ($steps !== [])
    <div class="steps">
        <b>What to do:</b>
        <ul>@foreach ($steps as $step)<li class="step">@include('queen-monitor::dashboard.parts.step')</li>@endforeach</ul>
    </div>
@endif
