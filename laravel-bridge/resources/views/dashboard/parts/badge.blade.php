<span class="badge {{ $level }}" @if ($isJudged ?? false) data-judged="unknown-state" @endif><svg class="icon" aria-hidden="true"><use href="#icon-{{ $level }}"/></svg>{{ $label }}</span>
