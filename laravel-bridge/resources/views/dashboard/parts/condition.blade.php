<section class="card verdict {{ $condition->level }}" data-state="{{ $condition->state }}" data-cause="{{ $condition->cause }}" data-judged="unknown-verdict" aria-label="State">
    <div class="explanation">
        <p>@include('queen-monitor::dashboard.parts.badge', ['level' => $condition->level, 'label' => $condition->label])</p>
        @include('queen-monitor::dashboard.parts.explanation', ['of' => $condition])
    </div>
</section>
