{{-- The classes whose state says more than their figures, which some of them lack. --}}
<section class="card" id="notable" aria-label="Classes to look at" data-judged="unknown-verdict">
    @foreach (array_slice($notable, 0, 10) as $judged)
        <details class="group" id="state-{{ md5($judged->class) }}" data-state="{{ $judged->condition->state }}">
            <summary>
                <span class="cause">
                    <span>@include('queen-monitor::dashboard.parts.badge', ['level' => $judged->condition->level, 'label' => $judged->condition->label]) <b>{{ $judged->class }}</b></span>
                    <span class="gist">{{ $judged->findings[0]->title ?? $judged->condition->message }}</span>
                </span>
            </summary>
            <div class="explanation">
                @include('queen-monitor::dashboard.parts.explanation', ['of' => $judged->condition])
                <div class="actions"><a class="button" href="{{ $address->to('jobs/class', ['name' => $judged->class]) }}">See the class</a></div>
            </div>
        </details>
    @endforeach
    @if (count($notable) > 10)
        <p class="caveat">And {{ number_format(count($notable) - 10) }} more. Search for one by its name.</p>
    @endif
</section>
