<span class="badge {{ $level }}"><svg class="icon" aria-hidden="true"><use href="#icon-{{ $level }}"/></svg>{{ $label }}</span>
